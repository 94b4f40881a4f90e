import { mount } from '../ui/mount';
import '../ui/toolkit';
import './onboarding.css';
import { Onboarding } from './Onboarding';

mount(<Onboarding />);
